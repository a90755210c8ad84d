FROM python:3.15-slim-bookworm AS build
RUN python -m venv /opt/fitline
COPY requirements/run.txt /source/requirements/
RUN /opt/fitline/bin/pip install --no-cache-dir --no-deps --only-binary :all: -r /source/requirements/run.txt
COPY pyproject.toml README.md openapi.yaml /source/
COPY migrations /source/migrations
COPY service /source/service
RUN /opt/fitline/bin/pip install --no-cache-dir --no-deps --only-binary :all: /source

FROM python:3.15-slim-bookworm
COPY --from=build /opt/fitline /opt/fitline
RUN useradd --uid 10001 fitline && install -d -o fitline -m 700 /data
ENV PATH=/opt/fitline/bin:$PATH FITLINE_DATA_DIR=/data MPLCONFIGDIR=/tmp/matplotlib
USER 10001
EXPOSE 8000
ENTRYPOINT ["fitline"]
CMD ["serve", "--host", "0.0.0.0"]
