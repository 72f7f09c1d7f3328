# AWS retires minor versions, so none is named here.
data "aws_rds_engine_version" "this" {
  engine       = "aurora-postgresql"
  version      = tostring(var.postgresql_version)
  default_only = true
}

# Letters and digits alone need no quoting in a URL, a shell or .env, and RDS refuses several of the other characters.
resource "random_password" "master" {
  length  = 32
  special = false
}

resource "aws_rds_cluster_parameter_group" "this" {
  name   = var.name
  family = data.aws_rds_engine_version.this.parameter_group_family

  # The group is there before the first start, so this holds from the first connection.
  parameter {
    name         = "rds.force_ssl"
    value        = "1"
    apply_method = "pending-reboot"
  }
}

resource "aws_rds_cluster" "this" {
  cluster_identifier = var.name
  engine             = data.aws_rds_engine_version.this.engine
  engine_version     = data.aws_rds_engine_version.this.version_actual
  # Serverless v2 is a class of instance. The mode "serverless" is the retired v1.
  engine_mode = "provisioned"

  # RDS gives this role CREATEDB, which the benchmark needs for its scratch databases.
  master_username = "bench"
  master_password = random_password.master.result

  port                            = 5432
  db_subnet_group_name            = aws_db_subnet_group.this.name
  vpc_security_group_ids          = [aws_security_group.this.id]
  db_cluster_parameter_group_name = aws_rds_cluster_parameter_group.this.name
  storage_encrypted               = true

  deletion_protection = var.deletion_protection
  skip_final_snapshot = true
  apply_immediately   = true

  serverlessv2_scaling_configuration {
    min_capacity = var.min_capacity
    max_capacity = var.max_capacity
  }

  # AWS applies minor versions by itself. A later apply must neither undo that nor restart the cluster for a new default.
  lifecycle {
    ignore_changes = [engine_version]
  }
}

resource "aws_rds_cluster_instance" "writer" {
  identifier           = "${var.name}-writer"
  cluster_identifier   = aws_rds_cluster.this.id
  engine               = aws_rds_cluster.this.engine
  instance_class       = "db.serverless"
  db_subnet_group_name = aws_db_subnet_group.this.name
  publicly_accessible  = var.publicly_accessible
  apply_immediately    = true

  depends_on = [aws_vpc_security_group_ingress_rule.postgresql]
}

# All that databases.tf and outputs.tf know of AWS. It names the writer, so they wait until that can be reached.
locals {
  cluster = {
    identity        = aws_rds_cluster.this.cluster_resource_id
    endpoint        = aws_rds_cluster.this.endpoint
    reader_endpoint = aws_rds_cluster.this.reader_endpoint
    port            = aws_rds_cluster.this.port
    writer          = aws_rds_cluster_instance.writer.identifier
    username        = aws_rds_cluster.this.master_username
    password        = random_password.master.result
    certificate     = abspath(var.root_certificate)
  }
}
