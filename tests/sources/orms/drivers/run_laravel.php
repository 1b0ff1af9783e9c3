<?php
// Applies a project's migrations: DIALECT PORT USER DATABASE FOLDER.
require 'Illuminate/Database/autoload.php';
require 'Doctrine/DBAL/autoload.php';

[, $dialect, $port, $username, $database, $folder] = $argv;
$manager = new Illuminate\Database\Capsule\Manager();
$server = ['driver' => $dialect === 'mysql' ? 'mysql' : 'pgsql', 'host' => '127.0.0.1'];
$manager->addConnection($server + compact('port', 'username', 'database') + ['password' => '']);
$application = $manager->getContainer();
$application['db'] = $manager->getDatabaseManager();
Illuminate\Support\Facades\Facade::setFacadeApplication($application);
foreach (glob("$folder/migrations/*.php") as $file) {
    (require $file)->up();
}
