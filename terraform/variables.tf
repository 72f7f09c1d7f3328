variable "region" {
  description = "The AWS region, such as eu-west-1."
  type        = string
}

variable "vpc_id" {
  description = "The VPC that the cluster goes into."
  type        = string
}

variable "subnet_ids" {
  description = "Subnets of that VPC, in at least two availability zones."
  type        = set(string)

  validation {
    condition     = length(var.subnet_ids) >= 2
    error_message = "Aurora needs subnets in at least two availability zones."
  }
}

variable "allowed_cidr_blocks" {
  description = "The only IPv4 ranges that may connect. They must take in the machine that applies this module."
  type        = set(string)

  validation {
    condition     = length(var.allowed_cidr_blocks) > 0
    error_message = "List at least the address of this machine, which connects to create the databases."
  }

  validation {
    condition     = alltrue([for range in var.allowed_cidr_blocks : can(cidrnetmask(range)) && try(cidrsubnet(range, 0, 0), "") == range])
    error_message = "Write each IPv4 range as its first address and a length, such as 10.0.0.0/16, or 203.0.113.7/32 for one machine."
  }

  validation {
    condition     = var.allow_wide_ranges || !anytrue([for range in var.allowed_cidr_blocks : can(regex("/[0-7]$", range))])
    error_message = "A range wider than /8 lets in much of the internet. Narrow it, or set allow_wide_ranges = true if you mean it."
  }
}

variable "allow_wide_ranges" {
  description = "Whether allowed_cidr_blocks may hold 0.0.0.0/0, or another range wider than /8."
  type        = bool
  default     = false
}

variable "publicly_accessible" {
  description = "Whether the cluster gets a public address, for a client outside the VPC. The subnets must then be public."
  type        = bool
  default     = false
}

variable "min_capacity" {
  description = "The least capacity, in Aurora capacity units of about 2 GiB. It is billed while the cluster is idle too."
  type        = number
  default     = 0.5

  # At 0 the cluster pauses, and waking it takes longer than clients wait for a connection.
  validation {
    condition     = var.min_capacity >= 0.5 && floor(var.min_capacity * 2) == var.min_capacity * 2
    error_message = "min_capacity is at least 0.5, in steps of 0.5."
  }
}

variable "max_capacity" {
  description = "The most capacity. For timings that can be compared, give min_capacity the same value."
  type        = number
  default     = 8

  validation {
    condition     = var.max_capacity >= max(1, var.min_capacity) && var.max_capacity <= 256 && floor(var.max_capacity * 2) == var.max_capacity * 2
    error_message = "max_capacity is from 1 to 256, in steps of 0.5, and no less than min_capacity."
  }
}

variable "name" {
  description = "The cluster's name, and the start of the names of its parts."
  type        = string
  default     = "bench"

  validation {
    condition     = can(regex("^[a-z](-?[a-z0-9])*$", var.name)) && length(var.name) <= 40
    error_message = "A name has up to 40 lower-case letters, digits and single hyphens. It starts with a letter and does not end with a hyphen."
  }
}

variable "postgresql_version" {
  description = "The major version that the cluster is created with. bench copy needs a pg_dump at least as new."
  type        = number
  default     = 17

  validation {
    condition     = contains([14, 15, 16, 17, 18], var.postgresql_version)
    error_message = "Give a major version from 14 to 18. AWS chooses the minor version."
  }
}

variable "deletion_protection" {
  description = "Whether AWS refuses to delete the cluster. Deleting it keeps no snapshot."
  type        = bool
  default     = true
}

variable "root_certificate" {
  description = "AWS's bundle of RDS certificates, by which clients know that they have reached the cluster."
  type        = string
  default     = "global-bundle.pem"

  validation {
    condition     = fileexists(var.root_certificate)
    error_message = "The file is missing. In the module's folder, run: curl -fO https://truststore.pki.rds.amazonaws.com/global/global-bundle.pem"
  }
}
