columns = [
  "public\\.orders\\.id",
  "public\\.orders\\.customer_id",
  "public\\.orders\\.quantity",
]
