package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	containerv1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/bundlevet/bundlevet/pkg/parallel"
)

const (
	// MaxPulls is how many images are pulled at once.
	MaxPulls     = 6
	pullAttempts = 4
	pullTimeout  = 15 * time.Minute
)

// ErrOffline is the error of a pull that --offline forbids.
var ErrOffline = errors.New("it is not in the cache, and --offline forbids pulling it")

func trimScheme(reference string) string {
	return strings.TrimPrefix(strings.TrimPrefix(reference, "docker://"), "oci://")
}

// isImageReference asks for a registry and a tag or digest, so that a mistyped path is never pulled.
func isImageReference(argument string) bool {
	bare := trimScheme(argument)
	if bare != argument {
		_, err := name.ParseReference(bare)
		return err == nil
	}
	host, _, _ := strings.Cut(bare, "/")
	_, err := name.ParseReference(bare, name.StrictValidation)
	return err == nil && !strings.HasPrefix(host, ".") && !isFolder(host)
}

type registryClient struct {
	puller *remote.Puller
	slots  parallel.Slots
	err    error
}

func (o *Opener) client() *registryClient {
	o.connect.Do(func() {
		client := &registryClient{slots: parallel.NewSlots(MaxPulls)}
		// Retries are made of the whole pull instead, which also covers a layer that is cut short.
		client.puller, client.err = remote.NewPuller(remote.WithAuthFromKeychain(authn.DefaultKeychain),
			remote.WithUserAgent("bundlevet"), remote.WithRetryBackoff(remote.Backoff{Steps: 1}), remote.WithRetryStatusCodes())
		o.registries = client
	})
	return o.registries
}

// pull gets an image from the cache or its registry. restore reads the cached form of the image that a
// digest names, and unpack reads the image itself.
func (o *Opener) pull(ctx context.Context, reference string, restore func(digest string) bool, unpack func(image containerv1.Image, digest string) error) error {
	parsed, err := name.ParseReference(trimScheme(reference))
	if err != nil && !o.Offline {
		return fmt.Errorf("%s is not an image reference", reference)
	}
	if pinned, isPinned := parsed.(name.Digest); isPinned && restore(pinned.DigestStr()) {
		return nil
	}
	if o.Offline {
		return fmt.Errorf("%s: %w", reference, ErrOffline)
	}
	delay := cmp.Or(o.RetryDelay, time.Second)
	for attempt := 1; ; attempt, delay = attempt+1, 3*delay {
		o.client().slots.Do(func() { err = o.attempt(ctx, parsed, attempt, restore, unpack) })
		if err == nil || IsUsage(err) {
			return err
		}
		if attempt == pullAttempts || !worthRetrying(err) {
			return fmt.Errorf("pulling %s: %w", reference, withoutBody(err))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(delay):
		}
	}
}

func (o *Opener) attempt(ctx context.Context, reference name.Reference, attempt int, restore func(string) bool, unpack func(containerv1.Image, string) error) error {
	ctx, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()
	client := o.client()
	if attempt > 1 {
		// A puller remembers a failed handshake with a repository.
		client = new(Opener).client()
	}
	if client.err != nil {
		return client.err
	}
	descriptor, err := client.puller.Get(ctx, reference)
	if err != nil || restore(descriptor.Digest.String()) {
		return err
	}
	var image containerv1.Image
	if descriptor.MediaType.IsIndex() {
		var index containerv1.ImageIndex
		if index, err = descriptor.ImageIndex(); err == nil {
			image, err = firstImage(index, 0)
		}
	} else {
		image, err = descriptor.Image()
	}
	if err != nil {
		return err
	}
	return unpack(image, descriptor.Digest.String())
}

// firstImage picks any platform's image: bundles and catalogs are the same on all of them.
func firstImage(index containerv1.ImageIndex, depth int) (containerv1.Image, error) {
	const deepest = 3
	listing, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	for _, entry := range listing.Manifests {
		switch {
		case entry.Platform != nil && entry.Platform.OS == "unknown":
			// An attestation.
		case entry.MediaType.IsImage():
			return index.Image(entry.Digest)
		case entry.MediaType.IsIndex() && depth < deepest:
			inner, err := index.ImageIndex(entry.Digest)
			if err != nil {
				return nil, err
			}
			return firstImage(inner, depth+1)
		}
	}
	return nil, errors.New("it holds no image")
}

func worthRetrying(err error) bool {
	if refusal := new(*transport.Error); errors.As(err, refusal) {
		status := (*refusal).StatusCode
		return status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError
	}
	if lookup := new(*net.DNSError); errors.As(err, lookup) {
		return (*lookup).IsTimeout
	}
	var network net.Error
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) ||
		errors.As(err, &network) && network.Timeout()
}

// withoutBody drops what a registry wrote in its refusal, which may repeat the request's credentials.
func withoutBody(err error) error {
	var refusal *transport.Error
	if !errors.As(err, &refusal) {
		return err
	}
	answer := fmt.Errorf("the registry answered %d %s", refusal.StatusCode, http.StatusText(refusal.StatusCode))
	if refusal.StatusCode == http.StatusUnauthorized || refusal.StatusCode == http.StatusForbidden {
		return fmt.Errorf("%w; log in with docker or podman, or set REGISTRY_AUTH_FILE", answer)
	}
	return answer
}
