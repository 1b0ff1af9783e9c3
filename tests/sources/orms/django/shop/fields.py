from django.db import models


class Optional(models.CharField):
    def __init__(self, *arguments, **options):
        options["null"] = True
        super().__init__(*arguments, **options)
