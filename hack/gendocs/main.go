// Gendocs writes the rule reference, the examples that `explain` shows, the table of settings and the
// configuration's JSON Schema. Run it from the repository's root.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/config"
)

func main() {
	examples, err := collectExamples()
	if err == nil {
		err = errors.Join(
			writeJSON("pkg/ruledoc/examples.generated.json", examples),
			writeJSON("docs/bundlevet.schema.json", configSchema()),
			os.WriteFile("docs/rules.md", []byte(reference(examples)), 0o644),
			replaceSettings("docs/configuration.md"),
		)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func writeJSON[T any](name string, value T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return errors.Join(encoder.Encode(value), os.WriteFile(name, text.Bytes(), 0o644))
}

// replaceSettings rewrites the table between a page's two markers.
func replaceSettings(name string) error {
	const marker = "<!-- generated: settings -->\n"
	page, err := os.ReadFile(name)
	parts := strings.Split(string(page), marker)
	if len(parts) != 3 {
		return cmp.Or(err, fmt.Errorf("%s needs two markers", name))
	}
	parts[1] = "| File key | Flag | Variable | Meaning |\n|---|---|---|---|\n"
	code := func(prefix, text string) string {
		if text == "" {
			return ""
		}
		return "`" + prefix + text + "`"
	}
	for _, setting := range config.Settings() {
		meaning := setting.Description
		if len(setting.Enum) > 0 {
			meaning += " Values: " + strings.Join(setting.Enum, ", ") + "."
		}
		parts[1] += fmt.Sprintf("| %s | %s | `%s` | %s |\n", code("", setting.Key), code("--", setting.Flag), setting.Variable(), meaning)
	}
	return os.WriteFile(name, []byte(strings.Join(parts, marker)), 0o644)
}
