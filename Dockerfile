FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w" -o /omen ./cmd/omen && mkdir /data

# The built-in model's llama-server needs glibc, libgomp and a shell.
FROM debian:trixie-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libgomp1 && rm -rf /var/lib/apt/lists/*
ENV OMEN_MODEL_DIR=/data/models
COPY --from=build /omen /usr/local/bin/omen
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
# Mount the folder, not the store's file: erasing replaces that file.
VOLUME /data
WORKDIR /data
ENTRYPOINT ["/usr/local/bin/omen"]
