package lab

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"net"
	"time"

	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// ServerName is a name that each certificate has beside 127.0.0.1.
const ServerName = "lab.test"

// KeyPair is a certificate and its key, as PEM.
type KeyPair struct{ Certificate, Key string }

// NewKeyPair makes one that is its own authority. It serves on loopback, and is a client's who may do anything.
func NewKeyPair() (KeyPair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return KeyPair{}, err
	}
	own := &x509.Certificate{
		Subject: pkix.Name{CommonName: "deployer", Organization: []string{"system:masters"}}, NotAfter: time.Now().AddDate(1, 0, 0),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{ServerName}, IsCA: true, BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, own, own, key.Public(), key)
	text, _ := cert.EncodeCertificates(&x509.Certificate{Raw: der})
	keyText, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	return KeyPair{string(text), string(keyText)}, errors.Join(err, keyErr)
}
