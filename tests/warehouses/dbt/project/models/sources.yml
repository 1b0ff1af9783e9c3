sources:
  - name: shop
    schema: cdc
    tables:
      - name: orders
        identifier: shop_orders
      - name: customers
  - name: billing
    tables:
      - name: customers
