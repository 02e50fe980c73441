package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// Prometheus writes the text exposition format. Built-in kube-linter checks get the Deployment Validation
// Operator's gauges, so that its dashboards work, and everything else is counted in bundlevet_findings.
func Prometheus(w io.Writer, report *finding.Report, o Options) error {
	var checks map[string]Rule
	if o.LinterChecks != nil {
		var err error
		if checks, err = o.LinterChecks(); err != nil {
			return err
		}
	}
	registry := prometheus.NewRegistry()
	counts := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "bundlevet_findings", Help: "How many findings of a rule an input has."},
		[]string{"rule", "severity", "impact", "package", "bundle", "path"})
	registry.MustRegister(counts)
	gauges := map[string]*prometheus.GaugeVec{}
	for _, each := range everyFinding(report) {
		name, isLinter := strings.CutPrefix(each.Rule, "kubelinter/")
		check, builtIn := checks[name]
		if !isLinter || !builtIn {
			counts.WithLabelValues(labelValues(each.in, each.Rule, string(each.Severity), string(each.Impact))...).Inc()
			continue
		}
		if gauges[name] == nil {
			gauges[name] = prometheus.NewGaugeVec(prometheus.GaugeOpts{
				Name:        "deployment_validation_operator_" + strings.ReplaceAll(name, "-", "_"),
				Help:        fmt.Sprintf("Description: %s ; Remediation: %s", check.Summary, check.Remedy),
				ConstLabels: prometheus.Labels{"check_description": check.Summary, "check_remediation": check.Remedy},
			}, []string{"namespace_uid", "uid", "namespace", "kind", "name", "package", "bundle", "path"})
			registry.MustRegister(gauges[name])
		}
		// Nothing has a UID before it is on a cluster. The input's labels keep the series apart instead.
		kind, object, _ := strings.Cut(each.Object, "/")
		gauges[name].WithLabelValues(labelValues(each.in, "", "", each.Namespace, kind, object)...).Set(1)
	}
	for i := range report.Results {
		for _, failure := range report.Results[i].Failures {
			counts.WithLabelValues(labelValues(&report.Results[i], failure.Rule, "failure", "")...).Inc()
		}
	}
	families, err := registry.Gather()
	buffered := bufio.NewWriter(w)
	for _, family := range families {
		if err == nil {
			_, err = expfmt.MetricFamilyToText(buffered, family)
		}
	}
	return cmp.Or(err, buffered.Flush())
}

// labelValues returns the given values, followed by those that name the input.
func labelValues(in *finding.Result, values ...string) []string {
	values = append(values, in.Package, in.Name, in.Path)
	for i := range values {
		values[i] = Plain(values[i])
	}
	return values
}
