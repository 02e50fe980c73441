ARG GO_IMAGE=golang:1.26
FROM ${GO_IMAGE} AS build
ARG VERSION=devel
WORKDIR /src
COPY . .
RUN make build VERSION="$VERSION" && mkdir -p /out/tmp && chmod 1777 /out/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /
COPY --from=build /src/bin/bundlevet /usr/local/bin/
ENV BUNDLEVET_CACHE_DIR=/tmp/bundlevet
USER 65532:65532
WORKDIR /work
ENTRYPOINT ["/usr/local/bin/bundlevet"]
