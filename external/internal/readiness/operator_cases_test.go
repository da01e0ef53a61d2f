package readiness

var (
	readyTrue  = withConditions("Ready=True")
	isReady    = statusWith("Ready=True")
	isNotReady = statusWith("Ready=False")
)

const (
	bare       = "spec: {}"
	argoSynced = "sync: {status: Synced}, health: {status: Healthy}"
	promoted   = "replicas: 1, updatedReplicas: 1, availableReplicas: 1, currentPodHash: b, stableRS: b"
)

func inPhase(phase string) string { return "status: {phase: " + phase + "}" }

func comparedTo(source string) string {
	return "status: {health: {status: Healthy}, sync: {status: Synced, comparedTo: {" + source + "}}}"
}

var operatorCases = []operatorCase{
	{"CertificateRequest.cert-manager.io", isReady, statusWith("Ready=False=Failed"), "has failed"},
	{"CertificateRequest.cert-manager.io", isReady, statusWith("Approved=True", "Ready=False=Pending"), "Pending"},
	{"Order.acme.cert-manager.io", "status: {state: valid}", "status: {state: ready}", "is not valid"},
	{"Challenge.acme.cert-manager.io", "status: {state: valid}", "status: {state: expired}", "has failed: status.state is expired"},
	{"ExternalSecret.external-secrets.io", "status: {syncedResourceVersion: 2-a, " + readyTrue + "}", "status: {syncedResourceVersion: 1-a, " + readyTrue + "}", "generation 2"},
	{"ExternalSecret.external-secrets.io", "spec: {refreshPolicy: CreatedOnce}, status: {syncedResourceVersion: 1-a, " + readyTrue + "}", isNotReady, "Ready=False"},
	{
		"ExternalSecret.external-secrets.io", "spec: {refreshInterval: 0s}, status: {syncedResourceVersion: 1-a, " + readyTrue + "}",
		"spec: {refreshInterval: 0s, refreshPolicy: OnChange}, status: {syncedResourceVersion: 1-a, " + readyTrue + "}", "generation 2",
	},
	{"Password.generators.external-secrets.io", bare, isNotReady, "Ready=False"},
	{"SealedSecret.bitnami.com", statusWith("Synced=True"), statusWith("Synced=False"), "Synced=False"},

	{"HelmRepository.source.toolkit.fluxcd.io", "spec: {type: oci}", "spec: {type: default}", "nothing in its status"},
	{"HelmRepository.source.toolkit.fluxcd.io", "spec: {type: oci}, status: {observedGeneration: -1}", "spec: {type: oci}, " + isNotReady, "Ready=False"},
	{"Alert.notification.toolkit.fluxcd.io", bare, "spec: {suspend: true}", "is suspended"},
	{"Application.argoproj.io", "status: {" + argoSynced + "}", "status: {sync: {status: OutOfSync}, health: {status: Healthy}}", "is not Synced"},
	{"Application.argoproj.io", "status: {" + argoSynced + ", conditions: [{type: OrphanedResourceWarning}]}", "status: {" + argoSynced + ", conditions: [{type: SyncError}]}", "SyncError"},
	{"Application.argoproj.io", "status: {" + argoSynced + ", operationState: {phase: Succeeded}}", "operation: {sync: {}}, status: {" + argoSynced + "}", "sync under way"},
	{
		"Application.argoproj.io", "spec: {source: {path: a, directory: {recurse: false}}}, " + comparedTo("source: {path: a}"),
		"spec: {source: {path: a}}, " + comparedTo("source: {path: a, helm: {values: b}}"), "present spec.source",
	},
	{
		"Application.argoproj.io", "spec: {sources: [{path: a}, {path: b}]}, " + comparedTo("source: {}, sources: [{path: a}, {path: b}]"),
		"spec: {sources: [{path: c}, {path: b}]}, " + comparedTo("sources: [{path: a}, {path: b}]"), "present spec.sources",
	},
	{"ApplicationSet.argoproj.io", statusWith("ErrorOccurred=False", "ResourcesUpToDate=True"), statusWith("ErrorOccurred=True", "ResourcesUpToDate=True"), "ErrorOccurred"},
	{"AppProject.argoproj.io", "status: {jwtTokensByRole: {}}", isNotReady, "Ready=False"},
	{"Rollout.argoproj.io", inPhase("Healthy"), inPhase("Degraded"), "is not Healthy"},
	{"Rollout.argoproj.io", inPhase("Healthy"), "status: {phase: Healthy, controllerPause: true}", "is paused"},
	{"Rollout.argoproj.io", "status: {" + promoted + "}", "spec: {strategy: {blueGreen: {}}}, status: {blueGreen: {activeSelector: a}, " + promoted + "}", "not fully promoted"},
	{"AnalysisRun.argoproj.io", inPhase("Successful"), inPhase("Inconclusive"), "has failed"},
	{"Experiment.argoproj.io", inPhase("Successful"), inPhase("Running"), "is not Successful"},
	{"ClusterAnalysisTemplate.argoproj.io", bare, isNotReady, "Ready=False"},
	{"Canary.flagger.app", inPhase("Initialized"), inPhase("Failed"), "is not Initialized or Succeeded"},
	{"MetricTemplate.flagger.app", bare, isNotReady, "Ready=False"},
	{"Subscription.operators.coreos.com", "status: {state: AtLatestKnown}", "status: {state: AtLatestKnown, " + withConditions("ResolutionFailed=True") + "}", "ResolutionFailed"},
	{"ClusterServiceVersion.operators.coreos.com", inPhase("Succeeded"), inPhase("InstallReady"), "is not Succeeded"},
	{"InstallPlan.operators.coreos.com", inPhase("Complete"), inPhase("Failed"), "has failed"},
	{"InstallPlan.operators.coreos.com", inPhase("Complete"), "status: {phase: Failed, observedGeneration: 1}", "generation 2"},
	{"CatalogSource.operators.coreos.com", "status: {connectionState: {lastObservedState: READY}}", "status: {connectionState: {lastObservedState: IDLE}}", "IDLE"},
	{"OperatorGroup.operators.coreos.com", "status: {lastUpdated: now}", "status: {lastUpdated: now, " + withConditions("MultipleOperatorGroup=True") + "}", "Multiple"},
}
