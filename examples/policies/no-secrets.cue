// Secrets belong in a secret store. Ship an ExternalSecret, which names one, in their place.
kind: secret: [NAME=string]: {
	// The certificate that OLM makes for a webhook is not ours to move.
	if NAME !~ "-service-cert$" {
		kind: error("ship an ExternalSecret in place of this Secret")
	}
}

kind: externalsecret: [string]: spec: secretStoreRef: name!: string
