package cloud

import (
	"encoding/base64"
	"strings"
)

// The region and the VPC of every EKS cluster.
const (
	Region     = "us-east-1"
	ClusterVPC = "vpc-0123"
)

func (m *Mock) authority() string {
	return base64.StdEncoding.EncodeToString([]byte(m.lab.Keys.Certificate))
}

// eksCluster describes the lab as EKS would.
func (m *Mock) eksCluster(name string) object {
	return object{"cluster": object{
		"name": name, "arn": "arn:aws:eks:" + Region + ":123456789012:cluster/" + name, "status": "ACTIVE", "createdAt": 1,
		"endpoint": m.lab.URL, "certificateAuthority": object{"data": m.authority()}, "resourcesVpcConfig": object{"vpcId": ClusterVPC},
	}}
}

// gkeCluster describes the lab as GKE would, whose endpoint has no scheme. The provider needs the empty members.
func (m *Mock) gkeCluster(name string) object {
	return object{
		"name": name, "status": "RUNNING", "endpoint": strings.TrimPrefix(m.lab.URL, "https://"), "masterAuth": object{"clusterCaCertificate": m.authority()},
		"legacyAbac": object{}, "networkConfig": object{},
	}
}
