package config

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/words"
)

// EnvPrefix starts the name of every variable.
const EnvPrefix = "BUNDLEVET_"

// Setting describes one field of Config.
type Setting struct {
	// Key is empty for what a file may not set, and Flag for what has no flag.
	Key, Flag, Description string
	// Enum lists the allowed values, if there is a fixed set.
	Enum  []string
	index int
}

// Variable returns the name of the setting's environment variable.
func (s Setting) Variable() string {
	return EnvPrefix + strings.ToUpper(strings.ReplaceAll(cmp.Or(s.Flag, s.Key), "-", "_"))
}

// Settings lists every setting.
var Settings = sync.OnceValue(func() []Setting {
	var settings []Setting
	for member := range reflect.TypeFor[Config]().Fields() {
		key, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if member.IsExported() && key != "version" {
			settings = append(settings, Setting{
				Key: strings.Trim(key, "-"), Flag: member.Tag.Get("flag"), Description: member.Tag.Get("description"),
				Enum: strings.FieldsFunc(member.Tag.Get("enum"), func(r rune) bool { return r == ',' }), index: member.Index[0],
			})
		}
	}
	return settings
})

func (c *Config) value(setting Setting) reflect.Value {
	return reflect.ValueOf(c).Elem().Field(setting.index)
}

func settingAt(field finding.Path) Setting {
	for _, setting := range Settings() {
		if field.Within(finding.Path(cmp.Or(setting.Key, setting.Flag))) {
			return setting
		}
	}
	return Setting{Flag: string(field)}
}

// optionalBool is a flag that tells false from unset, so that --no-cache=false can overrule a file.
type optionalBool struct{ target **bool }

func (b optionalBool) Set(text string) error {
	value, err := strconv.ParseBool(text)
	*b.target = &value
	if err != nil {
		return errors.New("it must be true or false")
	}
	return nil
}

func (b optionalBool) String() string   { return strconv.FormatBool(IsSet(*b.target)) }
func (b optionalBool) Type() string     { return "bool" }
func (b optionalBool) IsBoolFlag() bool { return true }

// IsSet reports whether an optional switch is on.
func IsSet(value *bool) bool { return value != nil && *value }

// AddFlags defines the flags that set the layer: those named, or all of them.
func (c *Config) AddFlags(flags *pflag.FlagSet, only ...string) {
	c.where = func(field finding.Path) string { return "--" + settingAt(field).Flag }
	for _, setting := range Settings() {
		if setting.Flag == "" || len(only) > 0 && !slices.Contains(only, setting.Flag) {
			continue
		}
		usage := setting.Description
		if len(setting.Enum) > 0 {
			usage += " (" + strings.Join(setting.Enum, ", ") + ")"
		}
		switch target := c.value(setting).Addr().Interface().(type) {
		case *string:
			flags.StringVar(target, setting.Flag, "", usage)
		case *int:
			flags.IntVar(target, setting.Flag, 0, usage)
		case *time.Duration:
			flags.DurationVar(target, setting.Flag, 0, usage)
		case *List:
			flags.Var(target, setting.Flag, usage)
		case **bool:
			flags.VarPF(optionalBool{target}, setting.Flag, "", usage).NoOptDefVal = "true"
		}
	}
}

// FromEnvironment returns the layer that the variables set, given as NAME=value. Those without a flag
// take the YAML that their key takes in a file.
func FromEnvironment(environment []string) (*Config, error) {
	c, flags := &Config{}, pflag.NewFlagSet("", pflag.ContinueOnError)
	c.AddFlags(flags)
	c.where = func(field finding.Path) string { return settingAt(field).Variable() }
	var names []string
	for _, setting := range Settings() {
		names = append(names, strings.TrimPrefix(setting.Variable(), EnvPrefix))
	}
	for _, assignment := range environment {
		variable, value, _ := strings.Cut(assignment, "=")
		name, ours := strings.CutPrefix(variable, EnvPrefix)
		index := slices.Index(names, name)
		var err error
		switch {
		case !ours || value == "":
		case index < 0:
			// Makefiles have variables of their own under this prefix, so only a near miss is an error.
			if meant := words.Closest(name, names); meant != "" && len(name) > 4 {
				err = fmt.Errorf("there is no such setting; did you mean %s%s?", EnvPrefix, meant)
			}
		case Settings()[index].Flag != "":
			err = flags.Lookup(Settings()[index].Flag).Value.Set(value)
		default:
			err = c.setFromYAML(Settings()[index], value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", variable, err)
		}
	}
	return c, nil
}

func (c *Config) setFromYAML(setting Setting, text string) error {
	object, err := manifest.ParseOneSetting("value", []byte(text))
	if err != nil || object == nil {
		return err
	}
	return object.DecodeStrictly(c.value(setting).Addr().Interface())
}
