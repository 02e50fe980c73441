# Include this from an operator project's Makefile, and add bundle-vet to the end of the bundle target.
BUNDLEVET ?= bundlevet
OPERATOR_SDK ?= operator-sdk
BUNDLE_DIR ?= ./bundle

.PHONY: bundle-vet
bundle-vet:
	$(OPERATOR_SDK) bundle validate $(BUNDLE_DIR) --alpha-select-external "$$(command -v $(BUNDLEVET))"
