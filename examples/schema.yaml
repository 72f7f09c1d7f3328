# For: bench csv transform --file-path examples/products.csv --schema-path examples/schema.yaml --transform-type json
table_name: Products  # only for DynamoDB
key: id               # only for DynamoDB
columns:
  - id: string
  - name: string
  - price: number
  - weight: float
  - in_stock: bool
