package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// Merge joins saved reports. The shards of an audit must all be there, once each, and then give what
// the audit would have given unsplit.
func Merge(reports []*finding.Report) (*finding.Report, error) {
	if err := checkShards(reports); err != nil {
		return nil, err
	}
	var results []finding.Result
	catalog := ""
	for _, part := range reports {
		catalog = cmp.Or(catalog, part.Catalog)
		for _, result := range part.Results {
			if part.Shard == nil || result.Kind != finding.KindConfig {
				results = append(results, result)
			}
		}
	}
	if unused, some := unusedInEveryShard(reports); some {
		results = append(results, unused)
	}
	if catalog == "" {
		return finding.NewReport(results), nil
	}
	return finding.NewAuditReport(catalog, results), nil
}

func checkShards(reports []*finding.Report) error {
	var first *finding.Shard
	seen := map[int]bool{}
	for _, part := range reports {
		if part.Shard == nil {
			continue
		}
		first = cmp.Or(first, part.Shard)
		switch {
		case part.Shard.Run != first.Run || part.Shard.Count != first.Count || part.Shard.Index < 1 || part.Shard.Index > first.Count:
			return errors.New("the shards are of different audits: their catalogs, settings or counts differ")
		case seen[part.Shard.Index]:
			return fmt.Errorf("shard %d/%d is given twice", part.Shard.Index, first.Count)
		}
		seen[part.Shard.Index] = true
	}
	for index := 1; first != nil && index <= first.Count; index++ {
		if !seen[index] {
			return fmt.Errorf("shard %d/%d is missing; only %d of the %d are given", index, first.Count, len(seen), first.Count)
		}
	}
	return nil
}

// unusedInEveryShard keeps the findings about the configuration that every shard has: one shard's unused
// suppression may be used in another.
func unusedInEveryShard(reports []*finding.Report) (finding.Result, bool) {
	var common *finding.Result
	for _, part := range reports {
		if part.Shard == nil {
			continue
		}
		index := slices.IndexFunc(part.Results, func(result finding.Result) bool { return result.Kind == finding.KindConfig })
		if index < 0 {
			return finding.Result{}, false
		}
		own := part.Results[index]
		if common == nil {
			common = &own
			common.Findings = slices.Clone(own.Findings)
		}
		common.Findings = slices.DeleteFunc(common.Findings, func(found finding.Finding) bool {
			return !slices.ContainsFunc(own.Findings, func(other finding.Finding) bool { return other.Field == found.Field && other.Message == found.Message })
		})
	}
	if common == nil {
		return finding.Result{}, false
	}
	return *common, len(common.Findings) > 0
}
