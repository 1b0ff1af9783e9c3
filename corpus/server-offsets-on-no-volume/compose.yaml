services:
  debezium:
    image: quay.io/debezium/server:3.6
    volumes:
      - ./application.properties:/debezium/config/application.properties
