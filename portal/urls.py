from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path

admin.autodiscover()

urlpatterns = [
    path("admin/", admin.site.urls),
    path("accounts/login/", auth.LoginView.as_view(), name="login"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "accounts/password/",
        auth.PasswordChangeView.as_view(template_name="registration/password.html", success_url="/"),
        name="password",
    ),
    path("review/", include("extraction.review.urls")),
    path("api/v1/", include("records.api.urls")),
    path("api/v1/", include("extraction.exports.urls")),
    path("", include("portal.pages")),
    path("", include("analysis.urls")),
    path("", include("records.pages.urls")),
]
