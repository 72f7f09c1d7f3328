resource "aws_db_subnet_group" "this" {
  name       = var.name
  subnet_ids = var.subnet_ids
}

# It has no outbound rule: the cluster only answers.
resource "aws_security_group" "this" {
  name_prefix = "${var.name}-"
  description = "PostgreSQL, from the listed ranges only"
  vpc_id      = var.vpc_id
}

resource "aws_vpc_security_group_ingress_rule" "postgresql" {
  for_each = var.allowed_cidr_blocks

  security_group_id = aws_security_group.this.id
  cidr_ipv4         = each.value
  ip_protocol       = "tcp"
  from_port         = aws_rds_cluster.this.port
  to_port           = aws_rds_cluster.this.port
}
