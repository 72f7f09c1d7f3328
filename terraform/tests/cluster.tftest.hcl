# Run with the example's values, which the check passes in. Every run only plans: an apply would start psql.
mock_provider "aws" {
  mock_data "aws_rds_engine_version" {
    defaults = {
      version_actual         = "17.4"
      parameter_group_family = "aurora-postgresql17"
    }
  }

  mock_resource "aws_rds_cluster" {
    defaults = {
      id              = "bench"
      endpoint        = "writer.invalid"
      reader_endpoint = "reader.invalid"
    }
  }
}

mock_provider "random" {
  mock_resource "random_password" {
    defaults = {
      result = "Generated1"
    }
  }
}

variables {
  root_certificate = "versions.tf"
}

run "the_example_is_safe" {
  command = plan

  assert {
    condition     = aws_rds_cluster.this.storage_encrypted && aws_rds_cluster.this.deletion_protection
    error_message = "The cluster must be encrypted and protected."
  }

  assert {
    condition = (
      { for setting in aws_rds_cluster_parameter_group.this.parameter : setting.name => setting.value }["rds.force_ssl"] == "1"
      && aws_rds_cluster.this.db_cluster_parameter_group_name == aws_rds_cluster_parameter_group.this.name
    )
    error_message = "The cluster must require TLS."
  }

  assert {
    condition     = !aws_rds_cluster_instance.writer.publicly_accessible && aws_rds_cluster.this.enable_http_endpoint != true
    error_message = "There must be no way in from outside the VPC."
  }

  assert {
    condition     = aws_rds_cluster.this.master_password == "Generated1" && random_password.master.length >= 32 && !random_password.master.special
    error_message = "The password must be generated, long, and safe in a URL."
  }
}

run "it_is_serverless_v2_of_the_asked_size" {
  command = plan

  variables {
    min_capacity = 4
    max_capacity = 4.5
  }

  assert {
    condition     = aws_rds_cluster.this.engine == "aurora-postgresql" && aws_rds_cluster.this.engine_mode == "provisioned" && aws_rds_cluster_instance.writer.instance_class == "db.serverless"
    error_message = "Serverless v2 is a provisioned cluster with a db.serverless instance."
  }

  assert {
    condition     = aws_rds_cluster.this.engine_version == "17.4" && aws_rds_cluster_parameter_group.this.family == "aurora-postgresql17"
    error_message = "The version and the parameter group's family must be those that AWS names."
  }

  assert {
    condition     = [for range in aws_rds_cluster.this.serverlessv2_scaling_configuration : "${range.min_capacity} to ${range.max_capacity}"] == ["4 to 4.5"]
    error_message = "The capacity must be the user's."
  }
}

run "only_the_listed_ranges_reach_only_postgresql" {
  command = plan

  variables {
    allowed_cidr_blocks = ["10.0.0.0/8", "203.0.113.7/32"]
  }

  assert {
    condition = [
      for rule in aws_vpc_security_group_ingress_rule.postgresql : "${rule.cidr_ipv4} ${rule.ip_protocol} ${rule.from_port}-${rule.to_port}"
    ] == ["10.0.0.0/8 tcp 5432-5432", "203.0.113.7/32 tcp 5432-5432"]
    error_message = "There must be one rule for each range, for one port."
  }

  assert {
    condition     = aws_rds_cluster.this.vpc_security_group_ids == toset([aws_security_group.this.id])
    error_message = "The cluster must be in this security group and no other."
  }
}

run "the_outputs_name_the_cluster" {
  command = plan

  assert {
    condition     = [output.cluster_endpoint, output.reader_endpoint, output.master_username, output.master_password] == ["writer.invalid", "reader.invalid", "bench", "Generated1"]
    error_message = "An output has another value."
  }

  assert {
    condition     = startswith(output.env_file, "SOURCEDB='postgresql://bench:Generated1@writer.invalid:5432/source?sslmode=verify-full&sslrootcert=%2F")
    error_message = "The settings must check the server's certificate, by its absolute path."
  }
}

run "the_whole_internet_is_refused" {
  command = plan

  variables {
    allowed_cidr_blocks = ["10.0.0.0/16", "0.0.0.0/0"]
  }

  expect_failures = [var.allowed_cidr_blocks]
}

run "so_are_its_halves" {
  command = plan

  variables {
    allowed_cidr_blocks = ["0.0.0.0/1", "128.0.0.0/1"]
  }

  expect_failures = [var.allowed_cidr_blocks]
}

run "unless_that_is_meant" {
  command = plan

  variables {
    allowed_cidr_blocks = ["0.0.0.0/0"]
    allow_wide_ranges   = true
  }

  assert {
    condition     = keys(aws_vpc_security_group_ingress_rule.postgresql) == ["0.0.0.0/0"]
    error_message = "The range must be let in."
  }
}

run "an_address_with_a_short_length_is_not_taken_for_its_network" {
  command = plan

  variables {
    allowed_cidr_blocks = ["203.0.113.7/16"]
  }

  expect_failures = [var.allowed_cidr_blocks]
}

run "other_mistakes_are_refused_before_anything_is_made" {
  command = plan

  variables {
    allowed_cidr_blocks = []
    subnet_ids          = ["subnet-0123456789abcdef0"]
    min_capacity        = 16
    name                = "Bench_1"
    postgresql_version  = 17.4
    root_certificate    = "absent.pem"
  }

  expect_failures = [var.allowed_cidr_blocks, var.subnet_ids, var.max_capacity, var.name, var.postgresql_version, var.root_certificate]
}
