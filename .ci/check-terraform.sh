#!/usr/bin/env bash
# Checks the module's format, validates it against the real providers' schemas, and tests it with those mocked.
# Usage: check-terraform.sh PLUGINS, the folder in which conda-forge's packages put the providers. Nothing is downloaded.
set -euo pipefail
plugins=$(realpath "$1")
cd "$(dirname "$0")/../terraform"
export AWS_EC2_METADATA_DISABLED=true TF_CLI_CONFIG_FILE=/dev/null TF_IN_AUTOMATION=true

# In a copy, so that no lock file is left, and no state or values of the user's are read.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/module" "$work/mirror"
cp -R ./*.tf tests "$work/module"
cp terraform.tfvars.example "$work/module/terraform.tfvars"
cd "$work/module"

# The packages file the providers under Terraform's registry, and OpenTofu looks under its own.
registry=$(tofu providers | sed -n 's|.*provider\[\(.*\)/hashicorp/aws\].*|\1|p' | sort -u)
cp --recursive --symbolic-link "$plugins"/* "$work/mirror/$registry"

tofu fmt -check -diff -recursive
tofu init -backend=false -input=false -plugin-dir="$work/mirror" > /dev/null
tofu validate
tofu test
