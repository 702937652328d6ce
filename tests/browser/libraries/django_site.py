"""Serves Django's admin on a free loopback port, which it prints, with its database at the path given."""

import sys

import django
from django.conf import settings

APPS = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]
urlpatterns = []


def serve(database):
    templates = {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
    settings.configure(
        SECRET_KEY="test",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        INSTALLED_APPS=[f"django.contrib.{app}" for app in APPS],
        MIDDLEWARE=MIDDLEWARE,
        TEMPLATES=[templates | {"OPTIONS": {"context_processors": PROCESSORS}}],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    )
    django.setup()

    from django.contrib import admin
    from django.contrib.auth.models import User
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.management import call_command
    from django.core.servers.basehttp import get_internal_wsgi_application, run
    from django.db import connection, models
    from django.urls import path

    class Author(models.Model):
        name = models.CharField(max_length=50)

        class Meta:
            app_label = "auth"

        def __str__(self):
            return self.name

    class Book(models.Model):
        title = models.CharField(max_length=50)
        author = models.ForeignKey(Author, models.CASCADE)
        in_print = models.BooleanField(default=False)

        class Meta:
            app_label = "auth"

        def __str__(self):
            return self.title

    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        for model in (Author, Book):
            editor.create_model(model)
            admin.site.register(model)
    User.objects.create_superuser("admin", password="correct horse")
    urlpatterns.append(path("admin/", admin.site.urls))
    application = StaticFilesHandler(get_internal_wsgi_application())
    run("127.0.0.1", 0, application, threading=True, on_bind=lambda port: print(port, flush=True))


if __name__ == "__main__":
    serve(sys.argv[1])
