name: Terraform
on: workflow_dispatch
permissions:
  contents: read
jobs:
  apply:
    runs-on: ubuntu-24.04
    env:
      KUBE_HOST: ${{ vars.KUBE_HOST }}
      KUBE_CLUSTER_CA_CERT_DATA: ${{ vars.KUBE_CLUSTER_CA_CERT_DATA }}
      KUBE_TOKEN: ${{ secrets.KUBE_TOKEN }}
    steps:
      - uses: actions/checkout@v5
      - uses: hashicorp/setup-terraform@v3
      - run: terraform init
      - run: terraform plan -out=tfplan
      - run: terraform apply tfplan
