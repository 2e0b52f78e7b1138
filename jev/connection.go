package jev

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// Network says how to reach a server. HTTPS_PROXY and its like are ignored,
// since a project's files can set them.
type Network struct {
	Proxy        string // an http, https or socks5 URL
	Certificates []byte // PEM, trusted besides the system's own
}

// Connection keeps connections warm between requests. It holds no key, so
// clients with different keys can share it. It is safe for concurrent use.
type Connection struct{ transport *http.Transport }

// NewConnection checks the options; it dials on first use.
func NewConnection(network Network) (*Connection, error) {
	transport := &http.Transport{
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 32,
		TLSHandshakeTimeout: 10 * time.Second,
		IdleConnTimeout:     15 * time.Minute,
		// Pings detect a connection that died while the machine slept, before a request waits on it.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second, PingTimeout: 5 * time.Second},
	}
	if network.Proxy != "" {
		proxy, err := url.Parse(network.Proxy)
		if err != nil || proxy.Host == "" {
			return nil, errors.New("the proxy must be a URL such as http://host:3128")
		}
		transport.Proxy = http.ProxyURL(proxy)
	}
	if len(network.Certificates) > 0 {
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, err
		}
		if !roots.AppendCertsFromPEM(network.Certificates) {
			return nil, errors.New("the extra certificates are not in PEM form")
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return &Connection{transport}, nil
}

// Close closes the connections that are not in use.
func (c *Connection) Close() { c.transport.CloseIdleConnections() }

var directConnection = sync.OnceValue(func() *Connection {
	connection, _ := NewConnection(Network{}) // only an option can be wrong
	return connection
})
