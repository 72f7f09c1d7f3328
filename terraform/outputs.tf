output "cluster_endpoint" {
  description = "The writer's host name."
  value       = local.cluster.endpoint
}

output "reader_endpoint" {
  description = "The readers' host name. It leads to the writer as long as the cluster has no reader."
  value       = local.cluster.reader_endpoint
}

output "master_username" {
  description = "The role that owns both databases."
  value       = local.cluster.username
}

output "master_password" {
  description = "Its generated password."
  value       = local.cluster.password
  sensitive   = true
}

locals {
  server_url = "postgresql://${local.cluster.username}:${local.cluster.password}@${local.cluster.endpoint}:${local.cluster.port}"
  tls_query  = "sslmode=verify-full&sslrootcert=${replace(urlencode(local.cluster.certificate), "+", "%20")}"
}

output "env_file" {
  description = "The text of a .env for bench."
  value       = <<-TEXT
    SOURCEDB='${local.server_url}/source?${local.tls_query}'
    TARGETDB='${local.server_url}/target?${local.tls_query}'
  TEXT
  sensitive   = true
}
