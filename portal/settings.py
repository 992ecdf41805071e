"""Django's settings. Operators change them through the variables in docs/configuration.md."""

from pathlib import Path

import django_stubs_ext
from csp.constants import NONCE, NONE, SELF, UNSAFE_INLINE

from portal import environment as env
from portal.datafolder import data_folder, private_folder, secret_key

django_stubs_ext.monkeypatch()  # lets annotations say ModelAdmin[Book]

# A wheel has templates, static files and translations inside this package, a checkout beside it.
_PACKAGE = Path(__file__).resolve().parent
SITE_FILES = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
DATA_FOLDER = data_folder()

SECRET_KEY = secret_key()
DEBUG = env.choice("MUUTTO_DEBUG", "0", "1") == "1"
ROOT_URLCONF = "portal.urls"
WSGI_APPLICATION = "portal.wsgi.application"
WEB_PROCESSES = max(1, env.number("MUUTTO_WEB_PROCESSES", 2))

INSTALLED_APPS = [
    "portal",
    "records",
    "extraction",
    "extraction.review",
    "analysis",
    "portal.admin_site.OperatingConfig",  # django.contrib.admin
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.gis",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "csp",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "portal.health.answer_health",
    "django.middleware.security.SecurityMiddleware",
    "portal.middleware.CompressText",
    "django.middleware.http.ConditionalGetMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.middleware.wait_for_upgrade",
    "csp.middleware.CSPMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "portal.middleware.limit_request_size",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "portal.mishaps.ExplainMishaps",
    "records.api.limits.VisitorLimits",
    "records.pages.keeping.KeepPublicPages",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [SITE_FILES / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "libraries": {"records": "records.pages.tags", "operating": "extraction.admin.overview"},
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

# Database

DATABASES = {"default": env.database(DATA_FOLDER)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
GDAL_LIBRARY_PATH = env.bundled_library("pyogrio", "libgdal")
GEOS_LIBRARY_PATH = env.bundled_library("shapely", "libgeos_c")
# In the database, so that rate limits hold across processes and machines.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "portal_cache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    },
}

# Files. Scans have no address of their own: views check who may see them.

MEDIA_ROOT, _SCANS = env.scan_storage(DATA_FOLDER)
STORAGES = {
    "default": _SCANS,
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_NUMBER_FILES = 2000  # a thick book as loose images
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
FILE_UPLOAD_TEMP_DIR = private_folder("uploads")  # /tmp may be too small for a book
STATIC_URL = "/static/"
STATICFILES_DIRS = [SITE_FILES / "static"]
WHITENOISE_USE_FINDERS = True  # so there is nothing to collect
WHITENOISE_MAX_AGE = 0 if DEBUG else 600

# Languages

LANGUAGE_CODE = "en"
LANGUAGES = [("fi", "Suomi"), ("sv", "Svenska"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [SITE_FILES / "locale"]
TIME_ZONE = "Europe/Helsinki"

# Security

_ADDRESS = env.public_address()
PUBLIC_URL = f"{_ADDRESS.scheme}://{_ADDRESS.netloc}" if _ADDRESS else ""
_HTTPS = PUBLIC_URL.startswith("https:")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *([_ADDRESS.hostname] if _ADDRESS else [])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
# Muutto speaks plain HTTP itself, so an https address means a proxy in front.
PROXIES = env.number("MUUTTO_PROXIES", 1 if _HTTPS else 0)
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _HTTPS else 0
# HSTS for subdomains, and preloading, bind the archive's whole domain: not this program's to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "script-src": [SELF, NONCE],
        "style-src": [SELF, UNSAFE_INLINE],  # plotly styles its charts inline
        "img-src": [SELF, "data:", "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
# Any site may read the public API, and a IIIF viewer the public scans. No cookie goes with such a request.
CORS_URLS_REGEX = r"^/api/|^/openings/\d+/\w+\.jpg$"
CORS_ALLOW_ALL_ORIGINS = True
CORS_EXPOSE_HEADERS = ["Content-Disposition", "Retry-After"]
CORS_ALLOW_METHODS = ["GET", "HEAD", "OPTIONS"]

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25  # hours
# By name and address together: a stranger cannot lock the operator out, nor one reviewer a whole office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_CLIENT_IP_CALLABLE = "portal.middleware.client_address"
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"
AXES_VERBOSE = False

# API

MUUTTO_EMBARGO_YEARS = env.number("MUUTTO_EMBARGO_YEARS", 100)
# For the limits, 0 means none.
MUUTTO_REQUESTS_PER_MINUTE = env.number("MUUTTO_REQUESTS_PER_MINUTE", 600)
MUUTTO_QUERY_SECONDS = env.number("MUUTTO_QUERY_SECONDS", 15)
MUUTTO_DOWNLOADS = env.number("MUUTTO_DOWNLOADS", 3)
MUUTTO_DOWNLOAD_MINUTES = env.number("MUUTTO_DOWNLOAD_MINUTES", 60)
MUUTTO_PUBLISHER = env.text("MUUTTO_PUBLISHER", "Muutto")
MUUTTO_DATA_LICENCE = env.text("MUUTTO_DATA_LICENCE")

SPECTACULAR_SETTINGS = {
    "TITLE": "Muutto API",
    "VERSION": "1",
    "DESCRIPTION": (_PACKAGE.parent / "records/api/introduction.md").read_text(encoding="utf-8"),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "AUTHENTICATION_WHITELIST": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None, "tryItOutEnabled": True},
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.SessionAuthentication"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "NUM_PROXIES": PROXIES,
}

# Jobs

MUUTTO_MEND_PAGES = env.choice("MUUTTO_MEND_PAGES", "1", "0") == "1"
# Each cluster has one worker, and takes its tasks from the job table: see extraction.jobs.cluster.
_JOB_SECONDS = env.number("MUUTTO_JOB_SECONDS", 3600) or 3600
Q_CLUSTER = {
    "name": "muutto",
    "broker_class": "extraction.jobs.broker.JobBroker",
    "workers": 1,
    "daemonize_workers": False,  # publishing may start processes of its own
    "timeout": _JOB_SECONDS,
    "retry": 2 * _JOB_SECONDS,  # not used, but django-q2 warns without it
    "recycle": 0,  # a new process would load the reader again
    "save_limit": -1,
    "scheduler": False,
}

# Logs go to stderr, for the terminal, systemd or Docker to keep.

LOG_LEVEL = env.choice("MUUTTO_LOG_LEVEL", "info", "debug", "warning", "error").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "format": "%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s",
            "datefmt": "%Y-%m-%dT%H:%M:%S%z",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        **{name: {"level": LOG_LEVEL} for name in ("portal", "records", "extraction", "analysis")},
    },
}
