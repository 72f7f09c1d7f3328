# The RDS API creates one database at most, and its Data API would be a way in from addresses that are not listed.
resource "terraform_data" "databases" {
  triggers_replace = local.cluster.identity

  provisioner "local-exec" {
    command     = "sh create-databases.sh"
    working_dir = path.module

    environment = {
      PGHOST        = local.cluster.endpoint
      PGPORT        = local.cluster.port
      PGUSER        = local.cluster.username
      PGPASSWORD    = local.cluster.password
      PGSSLMODE     = "verify-full"
      PGSSLROOTCERT = local.cluster.certificate
    }
  }
}
