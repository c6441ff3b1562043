# docker build --platform linux/amd64 -t sisheng .
# docker run -e SISHENG_TOKEN -p 8765:8765 sisheng
FROM python:3.14-slim AS build
COPY . /source
# The project's own metadata bounds the versions.
# hadolint ignore=DL3013
RUN python -m venv /opt/sisheng \
    && /opt/sisheng/bin/pip install --no-cache-dir /source \
    && /opt/sisheng/bin/sisheng compile

FROM python:3.14-slim
COPY --from=build /opt/sisheng /opt/sisheng
ENV PATH=/opt/sisheng/bin:$PATH
USER 65534
EXPOSE 8765
HEALTHCHECK --start-period=90s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8765/healthz')"]
ENTRYPOINT ["sisheng", "serve", "--no-open", "--host", "0.0.0.0"]
