from django.urls import path

from analysis import assets, views
from analysis.api import views as api

urlpatterns = [
    path("parishes/<slug:pk>/", views.parish, name="parish"),
    path("study/", views.area, name="study"),
    path("study/compare/", views.comparison, name="compare"),
    path("study/outlines.json", assets.outlines, name="area-outlines"),
    path(f"study/plotly-{assets.PLOTLY_VERSION}.js", assets.plotly, name="plotly"),
    path("study/<slug:slug>/", views.area, name="province-study"),
    path("study/<slug:slug>/map.json", views.area_map, name="area-map"),
    path("api/v1/flows/annual/", api.AnnualFlows.as_view(), name="annual-flows"),
    path("api/v1/flows/annual.csv", api.AnnualFile.as_view(), name="annual-flows-file"),
    path("api/v1/flows/coverage.csv", api.CoverageFile.as_view(), name="coverage-file"),
    path("api/v1/flows/agreement.csv", api.AgreementFile.as_view(), name="agreement-file"),
    path("api/v1/flows/routes/", api.RouteList.as_view(), name="routes"),
    *(
        path(f"api/v1/flows/routes.{kind}", api.RouteFile.as_view(), {"kind": kind}, "routes-file")
        for kind in api.CONTENT_TYPES
    ),
]
