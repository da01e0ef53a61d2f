// Command servicecontroller runs Kubernetes' own service controller over a fake cloud, for one namespace.
//
// It is a module of its own so that users of kubestatus inherit none of its dependencies.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/cloud-provider/controllers/service"
	"k8s.io/cloud-provider/fake"
	"k8s.io/component-base/featuregate"
	controllermetrics "k8s.io/component-base/metrics/prometheus/controllers"
)

// workers is enough that one Service's delay does not hold up another's.
const workers = 16

func main() {
	cloud := fakeCloud{Cloud: &fake.Cloud{}}
	kubeconfig := flag.String("kubeconfig", "", "the file that reaches the API server")
	namespace := flag.String("namespace", "default", "the namespace whose Services are served")
	flag.DurationVar(&cloud.delay, "delay", 0, "how long it takes to create, update or delete a load balancer")
	flag.Parse()
	// Without a file, client-go would look for a real cluster.
	if *kubeconfig == "" {
		log.Fatal("-kubeconfig is required")
	}
	config, err := clientcmd.BuildConfigFromFlags("", *kubeconfig)
	if err != nil {
		log.Fatal(err)
	}
	config.QPS = -1 // The client's rate limit would add to the delay.
	client := kubernetes.NewForConfigOrDie(config)
	factory := informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithNamespace(*namespace))
	core := factory.Core().V1()
	controller, err := service.New(cloud, client, core.Services(), core.Nodes(), "lab", featuregate.NewFeatureGate())
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	fmt.Println("serving namespace", *namespace) // The lab waits for this line.
	controller.Run(ctx, workers, controllermetrics.NewControllerManagerMetrics("lab"))
}
