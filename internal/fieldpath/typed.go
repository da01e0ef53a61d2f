package fieldpath

import (
	"slices"
	"strings"
)

// fromTypedResource translates the spelling of resources such as kubernetes_service_v1, in which names are in
// snake case and each object is a list of one. It returns nil for any other path.
func fromTypedResource(steps []Step) []Step {
	first := func(step Step) bool { return step.Kind == Index && step.index == 0 }
	switch {
	case steps[0].Name == "load_balancer_ingress":
		steps = append([]Step{KeyStep("status"), KeyStep("loadBalancer"), KeyStep("ingress")}, steps[1:]...)
	case len(steps) > 2 && slices.Contains([]string{"status", "spec", "metadata"}, steps[0].Name) && first(steps[1]):
		steps = append([]Step{steps[0]}, steps[2:]...)
	default:
		return nil
	}
	var meant []Step
	for i, step := range steps {
		switch {
		case i > 0 && first(step) && meant[len(meant)-1].Name == "loadBalancer":
		case step.Kind == Key && (i == 0 || steps[i-1].Name != "annotations" && steps[i-1].Name != "labels"):
			meant = append(meant, KeyStep(camelCase(step.Name)))
		default:
			meant = append(meant, step)
		}
	}
	return meant
}

func camelCase(snake string) string {
	acronyms := map[string]string{"ip": "IP", "ips": "IPs", "cidr": "CIDR", "cidrs": "CIDRs", "id": "ID", "url": "URL"}
	words := strings.Split(snake, "_")
	for i, word := range words[1:] {
		if acronyms[word] != "" {
			words[i+1] = acronyms[word]
		} else if word != "" {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
