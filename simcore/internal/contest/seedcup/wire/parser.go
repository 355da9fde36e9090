package wire

// A Parser's cache has room for all lists of up to three actions.
const (
	cacheSize     = 512
	maxCachedBody = 256
)

// Parser reads one client's packets. Agents repeat the same few packets, and
// decoding one costs more than a round's rules, so it caches the results for short ones.
type Parser struct{ known map[string]Request }

// Parse reads a packet's body. The result does not refer to body, and must not be changed.
func (p *Parser) Parse(body []byte) (Request, error) {
	if request, ok := p.known[string(body)]; ok {
		return request, nil
	}
	request, err := parseRequest(body)
	if err == nil && len(body) <= maxCachedBody {
		if p.known == nil || len(p.known) == cacheSize {
			p.known = map[string]Request{}
		}
		p.known[string(body)] = request
	}
	return request, err
}
