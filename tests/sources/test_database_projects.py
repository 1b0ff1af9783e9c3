from functools import partial

import pytest

from cdclint.model.settings import SqlInput
from cdclint.sources import read_catalog
from cdclint.sources.layouts import read_history
from tests.sources.replaying import MemoryFiles

SCRIPTS = {
    "db/dbo/Keys/PK_Orders.sql": "ALTER TABLE Orders ADD CONSTRAINT PK_Orders PRIMARY KEY (Id)",
    "db/dbo/Tables/Orders.sql": "CREATE TABLE Orders (Id Code)",
    "db/dbo/User Types/Code.sql": "CREATE TYPE Code FROM bigint",
    "db/Scripts/Script.PostDeployment.sql": ":r .\\cdc.sql\n",
    "db/Scripts/CDC.sql": "EXEC sys.sp_cdc_enable_table 'dbo', 'Orders'",
}
LISTED = r"""<Project><ItemGroup>
    <Build Include="dbo\Keys\PK_Orders.sql" /><Build Include="dbo\Tables\orders.sql" />
    <Build Include="dbo\User%20Types\Code.sql" /><!-- <Build Include="Old\Drop.sql" /> -->
    <PostDeploy Include="Scripts\Script.PostDeployment.sql" /></ItemGroup></Project>"""
SDK = r"""<Project><Sdk Name="Microsoft.Build.Sql" /><ItemGroup><Build Remove="Old\**\*.sql" />
    <PostDeploy Include="Scripts\Script.PostDeployment.sql" /></ItemGroup></Project>"""


def catalog_of(files):
    return read_catalog(partial(read_history, MemoryFiles(files)), SqlInput("db", "sqlserver"))


@pytest.mark.parametrize("project", [LISTED, SDK, None], ids=["listed", "sdk", "no-project-file"])
def test_types_then_tables_then_the_rest(project):
    others = {"db/Shop.sqlproj": project, "db/Old/Drop.sql": "DROP TABLE Orders"} if project else {}
    catalog = catalog_of(SCRIPTS | others)
    orders = catalog.tables["dbo.Orders"]
    assert (orders.primary_key, orders.columns[0].type.name) == (("Id",), "bigint")
    assert [each.name for each in orders.capture_instances] == ["dbo_Orders"]
    assert (orders.incomplete, catalog.unknowns) == (None, ())


def test_dbup_runs_nested_scripts_in_the_order_of_their_paths():
    files = {
        "db/Release2/Script0001.sql": "ALTER TABLE [$schema$].Orders ADD Note int",
        "db/Release1/Script0001.sql": "CREATE TABLE Orders (Id int)",
    }
    assert [each.name for each in catalog_of(files).tables["dbo.Orders"].columns] == ["Id", "Note"]
