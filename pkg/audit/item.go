package audit

import (
	"cmp"
	"errors"
	"path"
	"sync"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/cache"
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/engine"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// item is one release being audited. It holds the bundle only while something still needs it.
type item struct {
	run *run
	*catalog.Release
	selected bool
	// onlyFrom, if set, limits the check to the edges from the releases that it accepts.
	onlyFrom func(*catalog.Release) bool
	result   *finding.Result

	mutex    sync.Mutex
	opened   bool
	err      error
	digest   cache.Key
	contents *bundle.Contents
	retained int
	parsed   *bundle.Bundle
	// users counts the checks that will ask for the whole bundle.
	users int
	// unpacked is set if the bundle is what the catalog itself holds of it. notPulled says why, if it
	// should have been pulled.
	unpacked  *catalog.Unpacked
	notPulled error
	footprint *olm.Footprint
	places    parallel.Memo[finding.Location, place]
}

// path returns what the bundle's file names are shown relative to.
func (it *item) path() string {
	switch {
	case it.Blob == nil:
		return path.Join(it.run.root, it.Folder)
	case it.unpacked == nil && it.err == nil:
		return it.Blob.Image
	default:
		return it.run.root
	}
}

// open reads the bundle for the first time, to learn its digest.
func (it *item) open() error {
	it.mutex.Lock()
	defer it.mutex.Unlock()
	if it.opened {
		return it.err
	}
	it.opened = true
	if it.contents, it.err = it.fetch(); it.err != nil {
		return it.err
	}
	it.digest = it.contents.Digest()
	if it.unpacked != nil {
		it.digest = cache.KeyOf(it.digest, it.Blob.Digest, it.Blob.At.File, it.Blob.At.Document, it.Blob.Line)
	}
	it.retained = it.contents.Size()
	it.run.retained.Add(int64(it.retained))
	return nil
}

func (it *item) fetch() (*bundle.Contents, error) {
	if it.Blob == nil {
		return source.ReadBundleIn(it.run.files, it.Folder)
	}
	if !it.Blob.Has(property.TypeBundleObject) && it.Blob.Image != "" && it.notPulled == nil {
		contents, err := it.run.Opener.PullBundle(it.run.ctx, it.Blob.Image)
		// Once a bundle has been read whole, a second pull that fails is no reason to check less of it.
		if err == nil || it.digest != (cache.Key{}) {
			return contents, err
		}
		it.notPulled = err
	}
	unpacked, err := it.Unpack()
	if err != nil {
		return nil, err
	}
	if len(unpacked.Files) == 0 {
		return nil, cmp.Or(it.notPulled, errNoManifests)
	}
	contents := unpacked.Contents
	if it.unpacked == nil {
		it.unpacked, unpacked.Contents = unpacked, nil
	}
	return contents, nil
}

var errNoManifests = errors.New("the catalog gives neither an image nor objects for it")

// spare lets go of the bundle's bytes if too many are being held.
func (it *item) spare() {
	it.mutex.Lock()
	defer it.mutex.Unlock()
	if it.run.retained.Load() > retainedBytes {
		it.forget()
	}
}

func (it *item) forget() {
	if it.parsed != nil {
		engine.Release(it.parsed)
	}
	it.run.retained.Add(-int64(it.retained))
	it.contents, it.parsed, it.retained = nil, nil, 0
}

// release is called by each of the bundle's users when it has finished with it.
func (it *item) release() {
	it.mutex.Lock()
	defer it.mutex.Unlock()
	if it.users--; it.users <= 0 {
		it.forget()
	}
}

// bytes returns the contents, reading them again if they were let go. The caller holds the mutex.
func (it *item) bytes() (*bundle.Contents, error) {
	if it.contents != nil {
		return it.contents, nil
	}
	return it.fetch()
}

func (it *item) parse() (*bundle.Bundle, error) {
	if it.parsed != nil {
		return it.parsed, nil
	}
	contents, err := it.bytes()
	if err != nil {
		return nil, err
	}
	b := engine.Parse(contents, it.run.pool, it.run.jobsPerBundle)
	if it.unpacked != nil {
		it.unpacked.MarkPartial(b)
	}
	if it.users > 0 {
		it.parsed = b
	}
	return b, nil
}

func (it *item) bundle() (*bundle.Bundle, error) {
	it.mutex.Lock()
	defer it.mutex.Unlock()
	return it.parse()
}

func (it *item) leftBehind() (*olm.Footprint, error) {
	it.mutex.Lock()
	defer it.mutex.Unlock()
	if it.footprint == nil {
		b, err := it.parse()
		if err != nil {
			return nil, err
		}
		it.footprint = olm.FootprintOf(b, it.run.Engine.OLM)
	}
	return it.footprint, nil
}

// header reads what the bundle says of itself.
func (it *item) header() catalog.Header {
	return cache.Remember(it.run.Results, cache.KeyOf(it.run.Key, "header", it.digest), func() (catalog.Header, bool) {
		it.mutex.Lock()
		defer it.mutex.Unlock()
		contents, err := it.bytes()
		if err != nil {
			return catalog.Header{}, false
		}
		return catalog.HeaderOf(contents.ParseHeader()), true
	})
}

// locate fills in a location in the bundle, parsing only the file concerned if the rest is gone.
func (it *item) locate(at *finding.Location) (stableField string) {
	// Under a skip range, every later version asks for the same few places.
	found := it.places.Get(*at, func() place { return it.find(*at) })
	*at = found.Location
	return found.stableField
}

type place struct {
	finding.Location
	stableField string
}

func (it *item) find(at finding.Location) place {
	found := place{Location: at}
	it.mutex.Lock()
	b := it.parsed
	if b == nil {
		// Without the file, the location keeps its name and field.
		if contents, err := it.bytes(); err == nil {
			b = contents.Only(at.File).Parse(bundle.ParseOptions{Pool: it.run.pool})
			defer engine.Release(b)
		}
	}
	it.mutex.Unlock()
	if b != nil {
		found.stableField = engine.Locate(b, &found.Location)
	}
	if it.unpacked != nil {
		it.unpacked.Relocate(&found.Location)
	}
	return found
}
