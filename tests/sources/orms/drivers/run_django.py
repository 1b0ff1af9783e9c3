"""Applies a project's migrations: DIALECT PORT USER DATABASE FOLDER."""

import runpy
import sys

import django
import pymysql
from django.conf import settings
from django.core.management import call_command

dialect, port, user, database, folder = sys.argv[1:]
sys.path.insert(0, folder)
pymysql.version_info = (2, 2, 1)  # Django asks for that release of mysqlclient.
pymysql.install_as_MySQLdb()
engine = "django.db.backends." + {"postgres": "postgresql", "mysql": "mysql"}[dialect]
server = {"ENGINE": engine, "HOST": "127.0.0.1", "PORT": port, "USER": user, "NAME": database}
own = {
    key: value for key, value in runpy.run_path(f"{folder}/settings.py").items() if key.isupper()
}
settings.configure(DATABASES={"default": server}, **own)
django.setup()
call_command("migrate", verbosity=0, skip_checks=True)
