FROM python:3.11-slim-bookworm AS build

ARG EXTRAS=stanza,ldap,gguf
# PyPI's own PyTorch brings several gigabytes of GPU libraries.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PATH=/opt/medsum/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1

RUN python -m venv /opt/medsum && pip install torch --index-url "$TORCH_INDEX"
COPY . /source
RUN pip install "/source[$EXTRAS]"
# Fetched now, because a hospital's network is closed.
RUN STANZA_RESOURCES_DIR=/opt/stanza medsum get_parser stanza --strict && chmod -R a+rX /opt/stanza


FROM python:3.11-slim-bookworm

# For llama.cpp.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists
RUN useradd --uid 10001 --create-home medsum && install -d -o medsum -g medsum -m 700 /data
COPY --from=build /opt/stanza /opt/stanza
COPY --from=build /opt/medsum /opt/medsum
ENV PATH=/opt/medsum/bin:$PATH \
    MEDSUM_HOME=/data \
    STANZA_RESOURCES_DIR=/opt/stanza \
    PYTHONUNBUFFERED=1

USER 10001
WORKDIR /data
EXPOSE 8000
CMD ["medsum", "web", "--host", "0.0.0.0", "--port", "8000"]
