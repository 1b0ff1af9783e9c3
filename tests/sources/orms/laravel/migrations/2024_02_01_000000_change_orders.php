<?php

use Illuminate\Database\Migrations\Migration;
use Illuminate\Support\Facades\{DB, Schema};

return new class extends Migration {
    public function up()
    {
        Schema::table('orders', function ($table) {
            $table->dropUnique(['code']);
            $table->dropColumn('gone', 'remember_token');
            $table->dropSoftDeletes();
            $table->renameColumn('count', 'quantity');
            $table->string('name', 40)->change();
            $table->date('day')->after('code');
            $table->after('id', function ($table) {
                $table->integer('a');
                $table->integer('b');
            });
            if (!Schema::hasColumn('orders', 'code')) {
                $table->text('code');
            }
        });
        Schema::rename('old', 'renamed');
        switch (DB::getDriverName()) {
            case 'sqlite':
            case 'pgsql':
                DB::statement('ALTER TABLE orders REPLICA IDENTITY FULL');
                break;
            default:
                $this->widen('renamed');
        }
    }

    private function widen($name)
    {
        DB::statement(<<<SQL
            ALTER TABLE $name
            ADD wide bigint
            SQL);
    }
};
