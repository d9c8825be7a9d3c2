package form

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lading-go/lading/feed"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
)

// An Entry is a job with all that it inherits, and with the lines that its settings came from.
type Entry struct {
	Job
	node *yaml.Node
}

// Read returns a file's jobs, whose options start from the given ones. They are of use only if it
// notes no mistake.
func Read(data []byte, names Names, options loader.Options, mistakes *Mistakes) (all []Entry) {
	r := &reader{Names: names, Mistakes: mistakes}
	file := r.document(data)
	if len(r.list) == 0 && len(items(member(file, "jobs"))) == 0 {
		r.Add(1, "the file lists no jobs")
	}
	if len(r.list) > 0 {
		return nil
	}
	for _, own := range items(member(file, "jobs")) {
		e := Entry{Job{Options: options}, r.inherit(file, own)}
		err := e.node.Decode(&e.Job)
		if err == nil && e.Source.Feed != nil && e.Source.API != "" {
			err = startAt(member(file, "apis", e.Source.API, "url"), e.Source.Feed)
		}
		if err != nil {
			r.Add(e.Line("source"), "%v", err)
		}
		all = append(all, e)
	}
	return all
}

// inherit lays a job over its API's settings, and those over the defaults.
func (r *reader) inherit(file, own *yaml.Node) *yaml.Node {
	defaults := overlay(nil, member(file, "defaults"))
	job := overlay(defaults, own)
	kind := r.kindOfSource(own, job)
	if name := member(job, "source", "api"); name != nil && kind == "feed" {
		api := member(file, "apis", name.Value)
		if api == nil {
			r.Add(name.Line, "apis has no %q; %s", name.Value, Suggest(name.Value, keysOf(member(file, "apis"))))
			return job
		}
		shared := newMapping(name.Line, newText(name.Line, "source"), newMapping(name.Line, newText(name.Line, "feed"), api))
		job = overlay(overlay(defaults, shared), own)
	}
	source := newMapping(own.Line)
	for key, value := range entries(member(job, "source")) {
		if key.Value == kind || slices.Contains(sourceKinds[kind], key.Value) {
			source.Content = append(source.Content, key, value)
		} else if kind != "" && member(own, "source", key.Value) != nil {
			r.Add(key.Line, "%s does not go with %s", key.Value, kind)
		}
	}
	if merged := member(job, "source"); merged != nil {
		job.Content[slices.Index(job.Content, merged)] = source
	}
	return job
}

// kindOfSource returns the kind that a job names itself, or else the one that it inherits.
func (r *reader) kindOfSource(own, merged *yaml.Node) string {
	for _, job := range []*yaml.Node{own, merged} {
		named := keysOf(overlay(nil, member(job, "source")))
		kinds := slices.DeleteFunc(slices.Clone(named), func(name string) bool { return sourceKinds[name] == nil })
		switch {
		case len(kinds) == 1:
			return kinds[0]
		case len(kinds) > 1:
			r.Add(member(job, "source").Line, "a source is one of %s, and this has %s", kindNames(), strings.Join(kinds, " and "))
			return ""
		case slices.Contains(named, "api"):
			return "feed"
		}
	}
	r.Add(own.Line, "the job needs a source, with one of %s", kindNames())
	return ""
}

func kindNames() string { return strings.Join(slices.Sorted(maps.Keys(sourceKinds)), ", ") }

func keysOf(n *yaml.Node) (keys []string) {
	for key := range entries(n) {
		keys = append(keys, key.Value)
	}
	return keys
}

// startAt puts an API's address before those of a feed and its parents. It keeps the API's
// credentials from any other host.
func startAt(address *yaml.Node, endpoint *feed.API) error {
	if isNull(address) {
		return errors.New("its api needs a url, which says where the credentials may go")
	}
	base, query, _ := strings.Cut(address.Value, "?")
	for e := endpoint; e != nil; e = e.Parent {
		path, own, _ := strings.Cut(e.URL.Reveal(), "?")
		if strings.Contains(path, "://") {
			continue
		}
		joined := base
		if path != "" {
			joined = strings.TrimRight(base, "/") + "/" + strings.TrimLeft(path, "/")
		}
		if both := strings.Trim(query+"&"+own, "&"); both != "" {
			joined += "?" + both
		}
		e.URL = secret.New(joined)
	}
	if host := (feed.API{URL: secret.New(base)}).String(); endpoint.String() != host {
		return errors.New("the feed's url is on another host than its api, whose credentials must not go there; leave the api out, or set it to null")
	}
	return nil
}
