VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BUILD := go build -ldflags '-s -w -X github.com/bundlevet/bundlevet/pkg/cli.stampedVersion=$(VERSION)'
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
FUZZTIME ?= 1m
export CGO_ENABLED := 0

.PHONY: build test lint race e2e conformance fuzz bench generate dist

build:
	$(BUILD) -o bin/bundlevet ./cmd/bundlevet

test:
	go test ./...

lint:
	hack/with golangci-lint -- golangci-lint run
	go vet -tags e2e,conformance ./...
	hack/with actionlint -- actionlint examples/ci/github-*.yml

# The packages whose tests check things at once.
race:
	CGO_ENABLED=1 go test -race ./pkg/bundlevet ./pkg/cache ./pkg/parallel

e2e:
	hack/with operator-sdk docker-registry promtool -- go test -count=1 -tags e2e -run 'EndToEnd' ./cmd/bundlevet

conformance:
	hack/with etcd kube-apiserver -- go test -count=1 -tags conformance ./hack/conformance $(ARGS)

fuzz:
	grep -rEo --include='*_test.go' '^func Fuzz[A-Za-z]+' pkg | while IFS=': ' read -r file _ target; do \
		go test "./$$(dirname "$$file")" -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 5s || exit; \
	done

bench: build
	hack/with operator-sdk -- go run ./hack/bench -corpus '$(CORPUS)' $(ARGS)

generate:
	go run ./hack/gendata
	go run ./hack/gendocs

dist:
	rm -rf dist
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} $(BUILD) -trimpath -o dist/bundlevet-$${platform%/*}-$${platform#*/} ./cmd/bundlevet || exit; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) bundlevet-* >checksums.txt
