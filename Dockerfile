FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w" -o /omen ./cmd/omen && mkdir /data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /omen /usr/local/bin/omen
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
# Mount the folder, not the store's file: erasing replaces that file.
VOLUME /data
WORKDIR /data
ENTRYPOINT ["/usr/local/bin/omen"]
