import huggingface_hub
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from extraction.jobs.progress import stand_in_runs
from extraction.jobs.waiting import work_here
from extraction.pipeline.recognition.readers import DEFAULT_READER, hub
from records.models import Document, Run
from tests.support.operating import write_scan


def test_an_upload_leaves_the_hub_to_a_worker_which_falls_back(admin_client, monkeypatch, tmp_path):
    asked = []

    def silent(name, revision):
        asked.append(name)
        raise TimeoutError("the hub is silent")

    monkeypatch.delenv("MUUTTO_READER")
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(hub, "list_files", silent)
    scan = write_scan(tmp_path)
    admin_client.post(
        reverse("admin:records_book_add"), {"book_files": SimpleUploadedFile(scan.name, scan.read_bytes())}
    )
    assert (Run.objects.get().reader, asked, stand_in_runs().count()) == (DEFAULT_READER, [], 0)
    work_here()
    assert (Run.objects.get().reader, Document.objects.get().reader) == ("builtin", "builtin")
    assert "the hub is silent" in Run.objects.get().notice
