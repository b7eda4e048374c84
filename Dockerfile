# .ci/versions tests on this version, and checks that every dependency has a wheel for it.
ARG PYTHON=3.15

FROM python:${PYTHON}-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY protocol protocol
COPY server server
COPY client client
RUN python -m venv /opt/thieves && /opt/thieves/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:${PYTHON}-slim
COPY --from=build /opt/thieves /opt/thieves
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10040 --no-create-home thieves && install -d -o thieves -m 700 /data /keys
USER 10040
ENV PATH=/opt/thieves/bin:$PATH THIEVES_HOST=0.0.0.0 THIEVES_DATA=/data
EXPOSE 4040
ENTRYPOINT ["thieves-server"]
CMD ["run"]
