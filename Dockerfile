FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/evalmargin \
    && /opt/evalmargin/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home evalmargin && install -d -o evalmargin /data
COPY --from=build /opt/evalmargin /opt/evalmargin
ENV PATH=/opt/evalmargin/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    EVALMARGIN_DATABASE_URL=sqlite:////data/evalmargin.db
USER 10001
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import httpx; httpx.get('http://127.0.0.1:8000/healthz', trust_env=False).raise_for_status()"]
ENTRYPOINT ["evalmargin"]
CMD ["serve", "--host", "0.0.0.0"]
