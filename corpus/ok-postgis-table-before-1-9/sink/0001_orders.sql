CREATE TABLE kafka_systems (after Tuple(srid Int32))
ENGINE = Kafka('kafka:9092', 'shop.public.spatial_ref_sys', 'warehouse', 'JSONEachRow');
