"""The catalogue of migration books, whether they are here or not."""

from django.db import models

from records.models.places import Parish


class CataloguedBook(models.Model):
    title = models.CharField(max_length=200)
    parish = models.ForeignKey(Parish, null=True, on_delete=models.SET_NULL, related_name="+")
    # As the catalogue and SSHY's file names have them.
    parish_slug = models.TextField()
    years = models.TextField()
    source = models.TextField()
    image_count = models.PositiveIntegerField("images", null=True)
    layouts = models.JSONField(default=list)
    archive_reference = models.CharField(max_length=100, blank=True)
    url = models.URLField("page at SSHY", blank=True, max_length=300)

    class Meta:
        ordering = ["title", "id"]
        constraints = [
            models.UniqueConstraint(fields=["parish_slug", "years", "source", "url"], name="catalogued_once")
        ]

    def __str__(self) -> str:
        return self.title
