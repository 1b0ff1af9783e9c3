<?xml version="1.0" encoding="UTF-8"?>
<databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog
        http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-latest.xsd">
  <property name="document" value="jsonb" dbms="postgresql"/>
  <property name="document" value="json"/>
  <changeSet id="1" author="a">
    <createTable tableName="orders">
      <column name="ID" type="bigint" autoIncrement="true">
        <constraints primaryKey="true" primaryKeyName="pk_orders"/>
      </column>
      <column name="mixedCase" type="varchar(8)" defaultValue="it's">
        <constraints nullable="false" unique="true" uniqueConstraintName="one_code"/>
      </column>
      <column name="USER" type="int"><constraints nullable="false"/></column>
      <column name="data" type="${document}"/>
      <column name="seen" type="datetime" defaultValueComputed="CURRENT_TIMESTAMP"/>
      <column name="first_name" type="varchar(9)"/>
      <column name="last_name" type="varchar(9)"/>
      <column name="country" type="char(2)"/>
    </createTable>
    <rollback><dropTable tableName="orders"/></rollback>
  </changeSet>
  <include file="changes/kinds.yaml" relativeToChangelogFile="true"/>
  <changeSet id="2" author="a">
    <preConditions onFail="MARK_RAN">
      <tableExists tableName="kinds"/>
      <not><columnExists tableName="orders" columnName="late"/></not>
    </preConditions>
    <addColumn tableName="orders"><column name="late" type="date"/></addColumn>
    <sql><![CDATA[
      ALTER TABLE orders ADD raw int;
      ALTER TABLE orders ADD rawer int
    ]]></sql>
    <sql dbms="postgresql">ALTER TABLE orders REPLICA IDENTITY FULL</sql>
    <sqlFile path="changes/more.sql"/>
  </changeSet>
  <changeSet id="3" author="a">
    <preConditions onFail="MARK_RAN"><or><dbms type="oracle"/><dbms type="mysql"/></or></preConditions>
    <dropColumn tableName="orders" columnName="rawer"/>
  </changeSet>
  <changeSet id="4" author="a" objectQuotingStrategy="QUOTE_ALL_OBJECTS">
    <createTable tableName="LOUD"><column name="A" type="int"/></createTable>
  </changeSet>
  <include file="changes/alters.json"/>
</databaseChangeLog>
