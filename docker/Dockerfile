# Three images, built from the repository's root:
#   docker build -f docker/Dockerfile --target web -t muutto-web .
# The other targets are worker and gpu-worker.

FROM python:3.11-slim-bookworm AS wheel
COPY . /source
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheels /source


FROM python:3.11-slim-bookworm AS base
RUN useradd --uid 1000 --create-home muutto && install -d -o muutto -m 700 /data
RUN --mount=from=wheel,source=/wheels,target=/wheels \
    pip install --no-cache-dir "$(echo /wheels/*.whl)[s3]"
ENV MUUTTO_DATA=/data HF_HOME=/data/models PYTHONUNBUFFERED=1
WORKDIR /data
ENTRYPOINT ["muutto"]


FROM base AS web
# pg_dump and pg_restore, for backups: of the same version as the database in compose.yaml.
RUN apt-get update && apt-get install --yes --no-install-recommends postgresql-client-15 \
    && rm -rf /var/lib/apt/lists/*
USER muutto
EXPOSE 8000
HEALTHCHECK --start-period=120s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
CMD ["serve", "--host", "0.0.0.0", "--no-worker"]


FROM base AS worker
USER muutto
HEALTHCHECK --start-period=120s CMD ["muutto", "check_worker"]
CMD ["worker"]


FROM base AS gpu-worker
# The wheels of torch bring CUDA and cuDNN, so the host needs only NVIDIA's driver and container toolkit.
RUN --mount=from=wheel,source=/wheels,target=/wheels \
    pip install --no-cache-dir "$(echo /wheels/*.whl)[gpu,trocr]" \
    && pip uninstall --yes onnxruntime \
    && pip install --no-cache-dir "onnxruntime-gpu[cuda,cudnn]"
USER muutto
HEALTHCHECK --start-period=120s CMD ["muutto", "check_worker"]
CMD ["worker", "--queue", "gpu", "--device", "cuda"]
