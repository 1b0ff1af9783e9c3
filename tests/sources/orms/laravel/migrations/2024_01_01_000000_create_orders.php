<?php

use Illuminate\Database\Migrations\Migration;
use Illuminate\Database\Schema\Blueprint;
use Illuminate\Support\Facades\Schema;

return new class extends Migration {
    const TABLE = 'orders';

    public function up(): void
    {
        Schema::create(self::TABLE, function (Blueprint $table) {
            $table->id();
            $table->string('code', 8)->unique();
            $table->string('name')->nullable()->default('none');
            $table->unsignedInteger('count');
            $table->decimal('total', 10, 3);
            $table->foreignId('buyer_id')->nullable()->index();
            $table->integer('gone');
            $table->nullableUuidMorphs('thing');
            $table->rememberToken();
            $table->timestampsTz(3);
            $table->softDeletes();
        });
        Schema::create('kinds', function (Blueprint $table) {
            $kinds = ['boolean', 'binary', 'char', 'date', 'dateTime', 'decimal', 'double', 'json',
                'jsonb', 'ipAddress', 'longText', 'macAddress', 'mediumInteger', 'time', 'timeTz',
                'tinyInteger', 'tinyText', 'unsignedSmallInteger', 'uuid', 'year'];
            foreach ($kinds as $number => $kind) {
                $table->$kind("c{$number}");
            }
            $table->foreignId('order_id')->constrained()->nullable();
            $table->enum('state', ['new', 'paid']);
            $table->timestamp('seen')->useCurrent();
            $table->primary(['c3', 'c0']);
        });
        Schema::create('old', fn (Blueprint $table) => $table->increments('id'));
    }

    public function down(): void
    {
        Schema::drop('orders');
    }
};
