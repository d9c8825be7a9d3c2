package loader

// currencies say, by stream and then by column, which one the amounts have named.
type currencies map[string]map[string]string

// knownCurrencies returns those that the commit's amounts must keep to.
func (c *commit) knownCurrencies() map[string]string {
	if c.job.Redefine || c.job.Table.Rule.Traits().RemovesAll {
		return nil
	}
	return c.run.defined.Currencies[c.job.stream()]
}

// rememberCurrencies returns them as they are once the commit has landed.
func (c *commit) rememberCurrencies(was currencies) currencies {
	if len(c.currencies) == 0 {
		return was
	}
	stream := c.job.stream()
	return overlaid(was, currencies{stream: overlaid(was[stream], c.currencies)})
}
