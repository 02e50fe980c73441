package publish

import (
	"path"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/version-folder",
		Impact:   finding.Publish,
		Summary:  "A bundle's folder is not named after its version, or its CSV's file is misnamed.",
		Why:      "The community pipeline looks for operators/<name>/<version>/manifests/*.clusterserviceversion.yaml.",
		Remedy:   "Rename the folder or the file.",
		Profiles: operatorHub,
		Check: rule.OnLayout(func(p *rule.Pass, b *bundle.Bundle) {
			if b.CSV == nil {
				return
			}
			if !strings.HasSuffix(b.CSV.File, ".clusterserviceversion.yaml") && !strings.HasSuffix(b.CSV.File, ".clusterserviceversion.yml") {
				p.Reportf(b.CSV.At("kind"), "the CSV's file name does not end in .clusterserviceversion.yaml")
			}
			if p.Package == nil || p.Package.CI == nil {
				p.Skipf("the bundle is not in a package's folder with a ci.yaml")
			} else if folder := path.Base(p.Release.Folder); folder != p.Release.Version {
				p.Reportf(b.CSV.At("spec.version"), "the version is %s, but the folder is %s", p.Release.Version, folder)
			}
		}),
	})
}
